; For one user, with no administrator. /S installs in silence, and /PATH adds it to the PATH.
; build.sh defines VERSION, FILES (a folder), REMOVALS (a line for each of its files), HELPER and OUTPUT.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
Name Tonemill
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Tonemill"

!include FileFunc.nsh
!include LogicLib.nsh
!include Sections.nsh

!define CLASSES "Software\Classes"
!define IMAGE_CLASS "Tonemill.Image"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tonemill"

Page components
Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

!macro ForEachExtension action
  !insertmacro ${action} .exr
  !insertmacro ${action} .hdr
  !insertmacro ${action} .cxr
!macroend

; It joins "Open with", and takes no file type from another program.
!macro Offer extension
  WriteRegStr HKCU "${CLASSES}\${extension}\OpenWithProgids" "${IMAGE_CLASS}" ""
!macroend

!macro Withdraw extension
  DeleteRegValue HKCU "${CLASSES}\${extension}\OpenWithProgids" "${IMAGE_CLASS}"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}"
!macroend

!macro ChangePath verb
  InitPluginsDir
  File /oname=$PLUGINSDIR\user-path.exe "${HELPER}"
  nsExec::Exec '"$PLUGINSDIR\user-path.exe" ${verb} "$INSTDIR"'
  Pop $0
!macroend

!macro RefuseWhileRunning
  ${If} ${FileExists} "$INSTDIR\tonemill.exe"
    ClearErrors
    FileOpen $0 "$INSTDIR\tonemill.exe" a
    ${If} ${Errors}
      MessageBox MB_ICONSTOP "Tonemill is running. Close it, and try again." /SD IDOK
      Abort
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

Section "Tonemill"
  SectionIn RO
  !insertmacro RefuseWhileRunning
  ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}
  SetOutPath $INSTDIR
  File /r "${FILES}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Tonemill
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1

  SetOutPath $PICTURES ; The folder that the editor then opens.
  CreateShortcut "$SMPROGRAMS\Tonemill.lnk" "$INSTDIR\tonemill.exe" edit
SectionEnd

Section '"Open with" for EXR, HDR and CXR'
  WriteRegStr HKCU "${CLASSES}\${IMAGE_CLASS}" "" "HDR image"
  WriteRegStr HKCU "${CLASSES}\${IMAGE_CLASS}\shell\open\command" "" '"$INSTDIR\tonemill.exe" edit "%1"'
  !insertmacro ForEachExtension Offer
  ${RefreshShellIcons}
SectionEnd

Section /o "Add to the PATH" on_path
  !insertmacro ChangePath add
  ${If} $0 == 0
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" OnPath 1
  ${Else}
    MessageBox MB_ICONEXCLAMATION "The PATH could not be changed." /SD IDOK
  ${EndIf}
SectionEnd

Function .onInit
  ReadRegDWORD $1 HKCU "${UNINSTALL_KEY}" OnPath
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 /PATH $0
  ${IfNot} ${Errors}
  ${OrIf} $1 == 1
    !insertmacro SelectSection ${on_path}
  ${EndIf}
FunctionEnd

; File by file, so that whatever the user has put there stays.
Section Uninstall
  !insertmacro RefuseWhileRunning
  !insertmacro ChangePath remove
  !insertmacro ForEachExtension Withdraw
  DeleteRegKey HKCU "${CLASSES}\${IMAGE_CLASS}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  Delete "$SMPROGRAMS\Tonemill.lnk"
  !include "${REMOVALS}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
SectionEnd
